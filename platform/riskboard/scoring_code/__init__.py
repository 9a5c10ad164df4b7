"""The running version's scoring code, as an archive that pip installs."""
