from symbayes.cli import main

main(prog_name="symbayes")
