from mcmason.cli import main

main()
