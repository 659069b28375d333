terraform {
  required_providers {
    aws = { source = "hashicorp/aws" }
  }
}

provider "aws" {
  region = var.region
}

variable "region" {
  type    = string
  default = "eu-west-1"
}

locals {
  prefix = "shop-${var.region}"
}

# Holds the access logs.
resource "aws_s3_bucket" "logs" {
  bucket = lower(local.prefix)

  lifecycle {
    prevent_destroy = true
  }
}

data "aws_iam_policy_document" "read" {
  statement {
    resources = [for arn in aws_s3_bucket.logs[*].arn : arn]
  }
}

module "network" {
  source = "./network"
  policy = data.aws_iam_policy_document.read.json
}

output "subnet" {
  value = module.network.subnet_id
}
