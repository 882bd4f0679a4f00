"""Work it out: the paper, step by step, with the numbers of a small scene."""
