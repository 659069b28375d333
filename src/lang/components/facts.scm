; A style sheet is written as this statement.
(debugger_statement) @fold
