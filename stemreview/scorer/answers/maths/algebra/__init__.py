"""The code that uses math-verify and SymPy. It runs only in the child process that `symbolic` starts."""
