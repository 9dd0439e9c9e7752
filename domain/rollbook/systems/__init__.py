"""The rule systems that ship with Rollbook. They use only `rollbook.rules`, like any other."""
