"""TFM vs FFM: two methods on the same points."""
