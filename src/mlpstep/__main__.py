import sys

from mlpstep.cli import main

sys.exit(main())
