"""One module for each way of judging an answer. `oracle.Layer` says what they have in common."""
