{-# LANGUAGE LambdaCase #-}
module Shop.Cart (Cart (..), total) where

import Data.List (foldl', sortOn)
import qualified Shop.Ledger as Ledger
import Shop.Money
import Prelude hiding (round)

limit :: Int
limit = 64

type Sku = String

-- | One row of a cart.
data Line = Line
  { sku :: Sku,
    count :: Int
  }
  deriving (Show)

data State = Open | Paid Money

newtype Cart = Cart [Line]

class Show a => Priced a where
  price :: a -> Money
  isFree :: a -> Bool
  isFree item = price item == zero

instance Priced Line where
  price line = Ledger.lookup (sku line) `times` count line

-- | Sums every line.
total :: Maybe Coupon -> Cart -> Money
total _ (Cart []) = zero
total coupon (Cart rows)
  | length rows > limit = error "too many"
  | otherwise = discount $ foldl' step zero rows
  where
    step acc row = add acc (price row)
    discount = maybe id apply coupon

(<+>) :: Cart -> Cart -> Cart
Cart a <+> Cart b = Cart (a ++ b)

main :: IO ()
main = do
  cart <- load "cart.txt"
  let amount = total Nothing cart
  print amount
