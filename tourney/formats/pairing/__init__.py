"""What the formats' draws share."""
