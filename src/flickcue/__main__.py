from flickcue.cli.app import main

main()
