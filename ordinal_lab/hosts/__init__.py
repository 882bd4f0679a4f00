"""What runs the engine and connects it to the stage."""
