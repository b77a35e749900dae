"""What each region of the screen says, as styled lines. No view changes anything."""
