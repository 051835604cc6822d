"""What the sequential tests are made of."""
