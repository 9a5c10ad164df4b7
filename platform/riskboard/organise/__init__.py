"""Every page for organisers, and loading a challenge from TOML. The functions that they call are in the apps below."""
