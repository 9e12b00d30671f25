"""A whole term. Uploads are only ever added, and grades are worked out from them.

`receiving` stores a download's `uploads` under the right `people`. `settling` grades them and lets
one count. `grades` applies the `rules` and the `adjustments`, and `reports` writes it all out.
"""
