"""What an administrator or an automation asks for with values, where a speaker would say a sentence."""
