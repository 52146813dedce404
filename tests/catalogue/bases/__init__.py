"""Sound engines of different design, which the catalogue varies by subclassing."""
