// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import "./Ownable.sol";
import {Token, Math as M} from "./Token.sol";
import * as Prices from "./Prices.sol";

uint256 constant MAX_LINES = 50;
type Cents is uint128;
error Unpaid(uint256 owed);

interface Payable {
    function pay(uint256 amount) external returns (bool);
}

library Rounding {
    function up(uint256 value) internal pure returns (uint256) {
        return value + 1;
    }
}

/// Takes the money.
contract Till is Ownable(msg.sender), Payable {
    using Rounding for uint256;

    enum State { Open, Paid }
    struct Line {
        Token token;
    }

    event Rung(address indexed buyer);

    Token private token;
    mapping(address => Line) public lines;

    modifier whenOpen() {
        _;
    }

    constructor(Token first) {
        token = new Token(first);
    }

    function pay(uint256 amount) external whenOpen returns (bool) {
        Line memory line = lines[msg.sender];
        if (amount == 0) revert Unpaid(amount);
        emit Rung(msg.sender);
        return !line.token.transfer(M.max(amount, 1)) && super.pay(1 + total(amount));
    }

    receive() external payable {}
}
