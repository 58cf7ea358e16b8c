from rulecore.frontends.cli import main

main()
