package Shop::Cart;
use strict;
use parent 'Shop::Basket';
use Shop::Prices qw(round_price);
use constant MAX_LINES => 50;
use constant { OPEN => 0, PAID => 1 };

our $VERSION = '1.0';
my %cache;
has owner => sub { 'nobody' };

# Makes an empty cart.
sub new {
    my ($class, %options) = @_;
    return bless {%options}, $class;
}

sub total ($self, $rate = 0) {
    my $sum = Shop::Price->new(0);
    $sum->add($_) for $self->lines;
    Shop::Log::note("total");
    croak 'empty' unless &_check($sum);
    return round_price($sum, \&_check, MAX_LINES);
}

sub _check { 1 }

package Shop::Line {
    sub price { shift->SUPER::price() }
}

package Shop::Receipt;

sub print_out { 1 }

1;

=head1 NAME

Shop::Cart - what a customer is about to buy

=cut
