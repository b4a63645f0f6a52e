"""What comes from the LMS: downloads, rosters and gradebook files."""
