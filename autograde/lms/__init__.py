"""From a learning management system's download to its upload: intake, roster and export."""
