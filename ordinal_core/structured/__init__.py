"""Models of tag sequences: a linear-chain structured SVM, and two baselines to compare it with."""
