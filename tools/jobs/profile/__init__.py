"""What is known of a job seeker, and the one way in which it changes. A search only reads it."""
