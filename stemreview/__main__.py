from stemreview.cli import main

main()
