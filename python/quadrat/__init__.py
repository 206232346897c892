"""Search pictures, videos and aerial imagery by what they show."""
