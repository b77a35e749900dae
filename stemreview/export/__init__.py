"""Results in the forms that leave the program."""
