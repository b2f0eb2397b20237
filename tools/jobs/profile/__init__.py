"""What is known of a job seeker. It lies below the search, which reads it."""
