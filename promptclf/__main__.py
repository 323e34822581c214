from promptclf.cli import main

main()
