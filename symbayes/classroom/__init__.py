"""One problem file for a whole class: variants, sheets, quizzes and a gradebook."""
