"""What students are given: each lesson's copy, and the repository that holds them."""
