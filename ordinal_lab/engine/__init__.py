"""From an event to a view: training, the cache, jobs and undo. It knows no host."""
