"""The main screen, which is the controller, and the dialogs that it opens."""
