"""What follows from a profile and a résumé: the jobs that suit the user, and what one lacks."""
