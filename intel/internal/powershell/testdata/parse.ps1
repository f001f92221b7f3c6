# Parses each text of a JSON list, runs none, and prints a line of JSON for each: its errors, and
# the facts that oracle_test.go also draws from Belay's tree.
using namespace System.Management.Automation.Language
param($File)

function Text($node) { $node.Extent.Text }

function Describe($node) {
    if ($node -is [CommandParameterAst]) { "parameter $($node.ParameterName)" }
    elseif ($node -is [StringConstantExpressionAst]) { "string $($node.Value)" }
    else { "other $(Text $node)" }
}

foreach ($source in Get-Content -Raw -LiteralPath $File | ConvertFrom-Json -DateKind String) {
    $errors = $null
    $tree = [Parser]::ParseInput($source, [ref]$null, [ref]$errors)
    $facts = foreach ($n in $tree.FindAll({ $true }, $true)) {
        if ($n -is [CommandAst]) { 'command ' + (@(foreach ($e in $n.CommandElements) { Describe $e }) -join ' ~ ') }
        elseif ($n -is [VariableExpressionAst]) {
            $declared = $n.Parent -is [ParameterAst] -and $n.Parent.Name -eq $n
            $implied = $n.Parent.ExpressionOmitted -or $n.Parent -is [BaseCtorInvokeMemberExpressionAst]
            if (-not $declared -and -not $implied) { "variable $($n.VariablePath.UserPath)" }
        }
        elseif ($n -is [AssignmentStatementAst]) { "assign $(Text $n.Left)" }
        elseif ($n -is [BinaryExpressionAst]) { "binary $(Text $n.Left) ~ $(Text $n.Right)" }
        elseif ($n -is [BaseCtorInvokeMemberExpressionAst]) { }
        elseif ($n -is [InvokeMemberExpressionAst]) { "call $(Text $n.Member) $($n.Arguments.Count + 0)" }
        elseif ($n -is [MemberExpressionAst]) { "member $(Text $n.Member)" }
        elseif ($n -is [IndexExpressionAst]) { "index $(Text $n.Index)" }
        elseif ($n -is [FileRedirectionAst]) { "redirect $(Describe $n.Location)" }
        elseif ($n -is [PipelineAst] -and $n.PipelineElements.Count -gt 1) { "pipeline $($n.PipelineElements.Count)" }
        elseif ($n -is [PipelineChainAst]) { "chain $($n.Operator -eq 'AndAnd')".ToLower() }
        elseif ($n -is [IfStatementAst]) { "if $($n.Clauses.Count + [int][bool]$n.ElseClause)" }
        elseif ($n -is [FunctionDefinitionAst]) { "function $($n.Name)" }
    }
    @{ Errors = @($errors | ForEach-Object ErrorId); Facts = @($facts) } | ConvertTo-Json -Compress
}
