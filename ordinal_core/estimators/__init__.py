"""The scikit-learn estimators, which check arguments and translate labels for the training functions."""
