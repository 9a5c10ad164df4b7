"""What the kinds share whose outcome is known for everyone: binary and detection. It is no kind itself."""
