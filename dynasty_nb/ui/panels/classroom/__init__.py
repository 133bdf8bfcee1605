"""A class's pages: a pupil's, the teacher's, and the big screen."""
