"""Options, and yes or no: how they are found in a response, and matched."""
