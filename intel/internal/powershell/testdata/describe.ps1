# Prints a line of JSON for each name of a JSON list: the cmdlet that it stands for, with its aliases
# and parameters, in lower case. The name is empty if this system has no such cmdlet.
param($File)

foreach ($name in Get-Content -Raw -LiteralPath $File | ConvertFrom-Json) {
    $alias = Get-Alias | Where-Object Name -EQ $name
    $command = if (-not $alias) { Get-Command $name -CommandType Cmdlet, Function -ErrorAction Ignore }
    $params = foreach ($p in $command.Parameters.Values) {
        $positional = @($p.ParameterSets.Values | Where-Object Position -GE 0).Count -gt 0
        @{ Names = @($p.Name) + $p.Aliases; Switch = $p.SwitchParameter; Positional = $positional }
    }
    $aliases = @(Get-Alias | Where-Object Definition -EQ $name | ForEach-Object Name)
    (@{ Name = "$($alias.Definition)$($command.Name)"; Aliases = $aliases; Params = @($params) } | ConvertTo-Json -Compress -Depth 4).ToLower()
}
