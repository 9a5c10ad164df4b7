"""Every page for organisers, and loading a challenge from TOML. The verbs that they call are in the apps below."""
