"""Sources of ranked data (generators, presets and the user's tables), and model files."""
