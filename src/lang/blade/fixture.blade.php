@props(['cart'])
{{-- Lists a cart's lines. {{ not_code() }} --}}
@php
    $price = new \Shop\Price($cart);
@endphp
<h1>{{ page_title($cart) }}</h1> ask@shop.test
@foreach ($cart->lines() as $line)
    @if ($line->isFree())
        <x-forms.free-note title="{{ __('Free') }}" :amount="$price->of($line)" />
    @else
        {!! $line->describe() !!} @{{ left_to_the_browser() }}
    @endif
@endforeach
<style>@media (min-width: 600px) { h1 { color: teal } }</style>
