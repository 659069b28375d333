"""Does a report lead to the file and the lines that its fix changed?"""
