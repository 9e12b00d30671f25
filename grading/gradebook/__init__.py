"""Where grades are kept, how they are read back, and the CSV files that show them."""
