using module ./Stock.psm1
Import-Module ./Prices.psm1
. $PSScriptRoot/helpers.ps1

$script:MaxLines = 50

enum State {
    Open
    Paid
}

class Cart : Basket {
    [Line[]] $Lines
    hidden [int] $Count = 0

    Cart([string] $owner) {
        $this.Count = 0
    }

    [Price] Total([int] $rate) {
        $sum = [Price]::new(0)
        foreach ($line in $this.Lines) { $sum.Add($line) }
        return $this.Round($sum)
    }
}

<#
.SYNOPSIS
Sums a cart.
#>
function Get-Total {
    [CmdletBinding()]
    param([Cart] $Cart, $Rate = 0)
    $Cart.Total($Rate) | Format-Price -Currency EUR
}

function script:Format-Price($Currency) {
    "$Currency $(Get-Rate $MaxLines)"
}

filter Select-Paid { $_ }

Describe 'Get-Total' {
    It 'sums nothing' {
        Get-Total -Cart $null
    }
}
