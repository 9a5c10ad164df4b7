"""What the kinds with times to event share: risk and prognosis. It is no kind itself."""
