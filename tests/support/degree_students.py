"""A second-year on the demo campus, and its programs as they are remembered."""

RECORD = (
    "CALC 10A B+, CALC 10B B, CALC 10C B+, CALC 20 B, CODE 10 A, CODE 15 A-, CODE 20 B+, "
    "DATA 30 B, COIN 1A A-, WORD 1 A-, MUSE 1 A, FOLK 10 B+, CODE 30 in progress"
)
CS = "Computer Science, Bachelor of Science"
ECONOMICS = "Economics, Bachelor of Arts"
MATHS = "Mathematics, Bachelor of Science: Applied Track"
