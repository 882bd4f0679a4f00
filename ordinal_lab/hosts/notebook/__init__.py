"""The notebook host: a figure of a fitted model, and the stage as a widget."""
