#import <Foundation/Foundation.h>
#import "Ledger.h"

NS_ASSUME_NONNULL_BEGIN

typedef NS_ENUM(NSInteger, CartState) {
    CartStateOpen,
    CartStatePaid,
};

typedef void (^CartHandler)(NSError *_Nullable error);

static NSString *const CartKey = @"cart";

@protocol Priced <NSObject>
- (Money *)total;
@optional
- (void)reset;
@end

/// Items a visitor has picked.
API_AVAILABLE(ios(13.0))
@interface Cart : NSObject <Priced, NSCopying> {
    NSInteger _count;
}
@property (nonatomic, strong, nullable) Ledger *ledger;
+ (instancetype)cartWithLedger:(Ledger *)ledger NS_SWIFT_NAME(init(ledger:));
- (void)addSku:(NSString *)sku count:(NSInteger)count;
@end

@implementation Cart

+ (instancetype)cartWithLedger:(Ledger *)ledger {
    Cart *cart = [[Cart alloc] init];
    cart.ledger = ledger;
    [cart addSku:@"bag" count:1];
    return cart;
}

// Records one more line.
- (void)addSku:(NSString *)sku count:(NSInteger)count {
    [self.ledger record:sku];
    _count += clamp(count);
    [super description];
}

@end

@interface Cart (Printing)
- (NSString *)receipt;
@end

static NSInteger clamp(NSInteger count) {
    return MAX(count, 0);
}

NS_ASSUME_NONNULL_END
